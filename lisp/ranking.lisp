;;;; Reading the results of CCG-INDUCE out of CCGlab's chart.

(in-package :bridge)

(defvar *term-of* #'identity "From what CCGlab's normaliser returns to a lambda term.")

(defun solution-field (name place)
  (lab::gethash name (lab::nv-list-val 'lab::solution (lab::gethash place lab::*cky-hashtable*))))

(defun score (place) (solution-field 'lab::param place))

;;; Derivations as data

(defun guessed-word (symbol)
  "The unknown word for which CCGlab made up the constant SYMBOL."
  (loop for entry in lab::*ccg-grammar*
        for term = (second (assoc 'lab::sem entry))
        when (and (symbolp (second (assoc 'lab::key entry))) (eq symbol (first (third term))))
          return (second (assoc 'lab::phon entry))))

(defun term-data (term &optional bound)
  "A name, a de Bruijn index, (:lambda body), (:apply function argument) or (:guess word)."
  (cond ((atom term) (or (position term bound) (if (symbol-package term) term (list :guess (guessed-word term)))))
        ((cddr term) (list :lambda (term-data (third term) (cons (second term) bound))))
        (t (list :apply (term-data (first term) bound) (term-data (second term) bound)))))

(defun category-data (table)
  "(:functor result direction modality lexical argument), (:singleton word...) or (:atom name feature...)."
  (flet ((field (name) (gethash name table)))
    (cond ((field 'lab::dir)
           (list :functor (category-data (field 'lab::result)) (field 'lab::dir) (field 'lab::modal)
                 (if (field 'lab::lex) 1 0) (category-data (field 'lab::arg))))
          ((field 'lab::bconst) (cons :singleton (field 'lab::bcat)))
          (t (list* :atom (field 'lab::bcat)
                    (sort (loop for name being the hash-keys of table using (hash-value value)
                                unless (eq name 'lab::bcat) collect (list name value))
                          #'string< :key #'first))))))

(defun derivation-data (place)
  "(rule key category term child...). The key is 0 for a binary rule and for a guessed entry."
  (let* ((fields (lab::gethash place lab::*cky-hashtable*))
         (left (lab::nv-list-val 'lab::left fields))
         (right (lab::nv-list-val 'lab::right fields))
         (key (solution-field 'lab::key place)))
    (list* (string (solution-field 'lab::index place))
           (if (integerp key) key 0)
           (category-data (solution-field 'lab::syn place))
           (term-data (funcall *term-of* (lab::beta-normalize-outer (lab::cky-sem place))))
           (mapcar #'derivation-data
                   (cond ((not (equal left right)) (list left right))
                         ((not (eq fields (lab::gethash left lab::*cky-hashtable*))) (list left)))))))

;;; Ranking. A list of places is latest first, as CCGlab keeps it.

(defun log-sum-exp (numbers)
  (let ((top (double (reduce #'max numbers))))
    (+ top (log (loop for number in numbers sum (exp (max -700d0 (- number top))))))))

(defun log-mass (places) (log-sum-exp (mapcar #'score places)))

(defun best-place (places)
  (reduce (lambda (best place) (if (> (score place) (score best)) place best)) places))

(defun split-by-category (places)
  "PLACES as one list for each category, the list with the best derivation first."
  (let ((groups '()))
    (dolist (place (reverse places))
      (let* ((category (category-data (solution-field 'lab::syn place)))
             (group (or (assoc category groups :test #'equal) (first (push (list category) groups)))))
        (push place (rest group))))
    (sort (mapcar #'rest groups)
          (lambda (one other)
            (if (= (score one) (score other)) (> (third one) (third other)) (> (score one) (score other))))
          :key #'best-place)))

(defun ranked-totals (likelihood)
  "(total . places) for each logical form, best first; among equals the one found later, as in CCGlab."
  (let ((totals '()))
    (maphash (lambda (lf tally)
               (declare (ignore lf))
               (push (cons (if likelihood (log-mass (second tally)) (first tally)) (second tally)) totals))
             lab::*cky-lf-hashtable*)
    (stable-sort totals #'> :key #'first)))

(defun induce (words category likelihood)
  "CCG-INDUCE, totalling only derivations that match CATEGORY.
With LIKELIHOOD a derivation keeps the score that the parser gave it, the sum of its weights."
  (let ((tally (fdefinition 'lab::add-to-cky-lf-sum))
        (wanted (and category (lab::create-syn-table category))))
    (with-stand-ins ((lab::count-local-structure (if likelihood (constantly t) #'lab::count-local-structure))
                     (lab::add-to-cky-lf-sum
                      (lambda (place)
                        (when (or (not wanted) (lab::cat-match wanted (solution-field 'lab::syn place)))
                          (funcall tally place)))))
      (lab::ccg-induce words))))

;; The reply: (derivations reading...), each reading (derivations total probability best-score best-derivation).
(define-request :rank (switches items words category best by-category likelihood)
  (use-switches switches)
  (use-grammar items)
  (if (induce words category likelihood)
      (let* ((totals (ranked-totals likelihood))
             (all (log-sum-exp (loop for (nil . places) in totals collect (log-mass places))))
             (readings (loop for (total . places) in totals
                             repeat (or best (length totals))
                             nconc (loop for group in (if by-category (split-by-category places) (list places))
                                         collect (cons total group)))))
        (cons (loop for (nil . places) in totals sum (length places))
              (loop for (total . places) in readings
                    repeat (or best (length readings))
                    for top = (best-place places)
                    collect (list (length places) (double total) (exp (- (log-mass places) all))
                                  (double (score top)) (derivation-data top)))))
      (list 0)))
