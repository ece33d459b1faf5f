;;;; Training in two steps: each pair's derivatives, then the updates.
;;;;
;;;; CCGlab parses with the grammar's stored weights in every pass, so a pair's derivatives never
;;;; change, and with the beam off they depend on that pair's entries alone.

(in-package :bridge)

(defun solutions-by-key (solutions length keys)
  "A vector with, at each key, those of SOLUTIONS that use it, in their order."
  (let ((users (make-array (1+ keys) :initial-element nil)))
    (labels ((visit (item solution)
               (let ((key (origin-key (item-origin item)))
                     (left (item-left item)))
                 ;; A guessed word's keys are symbols, and are not trained.
                 (when (and (integerp key) (not (eq (first (svref users key)) solution)))
                   (push solution (svref users key)))
                 (unless (eq left item)
                   (visit left solution)
                   (unless (eq left (item-right item))
                     (visit (item-right item) solution))))))
      (dolist (solution solutions)
        (visit (chart-at length 1 (first solution)) solution)))
    (map-into users #'nreverse users)))

(defun induce-without-totals (words)
  "Training ignores the totals by logical form, but with none at all the parse looks failed."
  (let ((tally (fdefinition 'lab::add-to-cky-lf-sum)))
    (with-stand-ins ((lab::add-to-cky-lf-sum
                      (lambda (place) (when (eql (third place) 1) (funcall tally place)))))
      (lab::ccg-induce words))))

(defun derivative-sums (pair solutions users)
  "For each key in use, the arguments that CCGlab's derivative loop gives UPDATE-DERIVATIVE.

A derivation without the key adds exactly zero to the two sums of counts, so for those the loop
sees only the key's USERS. The two normalisers are the same for all keys and take one full pass."
  (let (shown sums)
    (with-stand-ins ((lab::ccg-induce (constantly t))
                     (lab::make-sorted-solutions (lambda (&rest span) (declare (ignore span)) shown))
                     (lab::update-derivative (lambda (&rest arguments) (setf sums arguments))))
      (flet ((sums (key solutions)
               (setf shown solutions
                     (gethash 1 lab::*training-non0-hashtable*) (list key))
               (lab::find-derivative-of-log-likelihood pair 1 nil nil)
               sums))
        (loop with normalisers
              for key from 0
              for own across users
              when own
                collect (append (list key)
                                (or normalisers (setf normalisers (subseq (sums key solutions) 1 3)))
                                (nthcdr 3 (sums key own))))))))

(define-request :derivatives (switches items pairs &aux (pair (first pairs)))
  (use-switches switches)
  (use-grammar items)
  (lab::set-training-parameters 1 1 (length items) 0.0 0.0)
  (when (induce-without-totals (first pair))
    (let* ((length (length (first pair)))
           (solutions (lab::make-sorted-solutions length 1))
           (sums (derivative-sums pair solutions (solutions-by-key solutions length (length items)))))
      (setf lab::*training-sorted-solutions-list* nil)
      (loop for arguments in sums
            for key = (first arguments)
            do (apply #'lab::update-derivative arguments)
            collect (list key (double (rest (gethash key lab::*training-hashtable*))))))))

;; DERIVATIVES has a list for each shard; each of PAIRS is a shard's number and the keys that its list is for.
(define-request :update (switches weights derivatives pairs iterations alpha0 c)
  (use-switches switches)
  (use-grammar (mapcar (lambda (weight) `(,weight (lab::phon t))) weights))
  (let ((derivatives (map 'vector (lambda (shard) (mapcar #'single shard)) derivatives)))
    (with-stand-ins ((lab::inside-outside (constantly nil))
                     (lab::find-derivative-of-log-likelihood
                      (lambda (pair &rest others)
                        (declare (ignore others))
                        (loop for derivative in (svref derivatives (first pair))
                              for key in (rest pair)
                              do (setf (rest (gethash key lab::*training-hashtable*)) derivative)))))
      (trained-weights pairs iterations alpha0 c))))
