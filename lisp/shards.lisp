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
      (dolist (solution (reverse solutions))
        (visit (chart-at length 1 (first solution)) solution)))
    users))

(defun induce-without-totals (words)
  "Training ignores the totals by logical form, but with none at all the parse looks failed."
  (let ((tally (fdefinition 'lab::add-to-cky-lf-sum)))
    (with-stand-ins ((lab::add-to-cky-lf-sum
                      (lambda (place) (when (eql (third place) 1) (funcall tally place)))))
      (lab::ccg-induce words))))

(defun key-depth (item key)
  "How deep ITEM uses KEY: 0 if it does not, or NIL if it does twice or has a unary step."
  (declare (optimize speed) (item item) (fixnum key))
  (let ((found 0))
    (declare (fixnum found))
    (labels ((visit (item depth)
               (declare (item item) (fixnum depth))
               (let ((left (item-left item)) (right (item-right item)))
                 (cond ((not (eq left right)) (visit left (1+ depth)) (visit right (1+ depth)))
                       ((not (eq left item)) (return-from key-depth nil))
                       ((not (eq (origin-key (item-origin item)) key)))
                       ((zerop found) (setf found depth))
                       (t (return-from key-depth nil))))))
      (visit item 1))
    found))

(defun feature-counter (length)
  "CCGlab's COUNT-FEATURE, asked once for each KEY-DEPTH: its count depends on nothing else."
  (let ((original (fdefinition 'lab::count-feature))
        (counts (make-array (1+ length) :initial-element nil)))
    (lambda (key place &rest within)
      (let ((depth (and (not within) (key-depth (chart-item place) key))))
        (if depth
            (or (svref counts depth) (setf (svref counts depth) (funcall original key place)))
            (apply original key place within))))))

(defun derivative-sums (pair solutions users)
  "For each key in use, the arguments that CCGlab's derivative loop gives UPDATE-DERIVATIVE.

A derivation without the key adds exactly zero to the two sums of counts, so for those the loop
sees only the key's USERS. The two normalisers are the same for all keys and take one full pass."
  (let (shown sums)
    (with-stand-ins ((lab::ccg-induce (constantly t))
                     (lab::count-feature (feature-counter (length (first pair))))
                     (lab::make-sorted-solutions (lambda (&rest span) (declare (ignore span)) shown))
                     (lab::update-derivative (lambda (&rest arguments) (setf sums arguments))))
      (flet ((sums (key solutions)
               (setf shown solutions
                     (gethash 1 lab::*training-non0-hashtable*) (list key))
               (lab::find-derivative-of-log-likelihood pair 1 nil nil)
               sums))
        (loop with normalisers = (with-stand-ins ((lab::count-feature (constantly 0.0)))
                                   (subseq (sums 1 solutions) 1 3))
              for key from 0
              for own across users
              when own
                collect (append (list key) normalisers (nthcdr 3 (sums key own))))))))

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
